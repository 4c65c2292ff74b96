/** Calls made while offline. They are sent in order or refused together, so none skips another. */
import type { EcsdError } from "./errors.js";
import { notSent, type Request } from "./request.js";

export class Backlog {
  readonly #requests: Request[] = [];
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly timeout: number) {}

  add(request: Request): void {
    this.#requests.push(request);
    this.#deadline ??= setTimeout(
      () => this.refuse(`there was no connection for ${this.timeout} ms`),
      this.timeout,
    );
  }

  take(): Request[] {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    return this.#requests.splice(0);
  }

  refuse(cause: EcsdError | string): void {
    for (const request of this.take()) request.reject(notSent(cause));
  }
}
