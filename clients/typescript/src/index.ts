/** Everything that the package offers. */
export { Client, type ClientEvents, connect } from "./client.js";
export type { State } from "./connection.js";
export type { Unlisten } from "./emitter.js";
export { EcsdError, type ErrorKind } from "./errors.js";
export { type HttpClient, type HttpOptions, httpClient } from "./http.js";
export { type InterpolationOptions, Interpolator } from "./interpolation/interpolator.js";
export { type Blend, blendFields } from "./interpolation/track.js";
export type * from "./methods.js";
export type { Mirror, MirrorEvents } from "./mirror.js";
export type { Observer, ObserverEvents } from "./observer.js";
export type { ClientOptions } from "./options.js";
export { Predictor } from "./prediction.js";
export type * from "./schema.js";
export type { Membership, Message } from "./session.js";
export type { TokenSource } from "./token.js";
