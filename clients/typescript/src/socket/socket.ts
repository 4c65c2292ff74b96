/** The little that the client needs of a WebSocket. `#socket` is this platform's `OpenSocket`. */

/** No handler is called before `OpenSocket` returns. They may be called after `close`. */
export interface SocketHandlers {
  open(): void;
  text(message: string): void;
  binary(message: Uint8Array): void;
  close(code: number, reason: string): void;
}

export interface Socket {
  send(message: string): void;
  /** Sends what is buffered, and says goodbye. */
  close(): void;
  /** Lets go of a peer that is not expected to answer. */
  abandon(): void;
}

export type OpenSocket = (url: string, handlers: SocketHandlers) => Socket;
