/** Node's socket, which has no WebSocket of its own before version 22. */
import WebSocket from "ws";
import type { OpenSocket } from "./socket.js";

export const openSocket: OpenSocket = (url, handlers) => {
  // The size of a message is the daemon's to limit.
  const socket = new WebSocket(url, { perMessageDeflate: false, maxPayload: 0 });
  let failure = "";
  socket.on("open", () => handlers.open());
  socket.on("error", (error) => {
    failure = error.message;
  });
  socket.on("close", (code, reason) => handlers.close(code, reason.toString() || failure));
  socket.on("message", (data: Uint8Array, isBinary) =>
    isBinary ? handlers.binary(data) : handlers.text(data.toString()),
  );
  return {
    send: (message) => socket.send(message),
    close: () => socket.close(1000),
    abandon: () => socket.terminate(),
  };
};
