/** The socket of browsers, and of any runtime but Node. */
import type { OpenSocket } from "./socket.js";

export const openSocket: OpenSocket = (url, handlers) => {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => handlers.open();
  socket.onclose = ({ code, reason }) => handlers.close(code, reason);
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
    typeof data === "string" ? handlers.text(data) : handlers.binary(new Uint8Array(data));
  const close = (): void => socket.close(1000);
  return { send: (message) => socket.send(message), close, abandon: close };
};
