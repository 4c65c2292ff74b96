/** The open room, as every view sees it. */
import type {
  AnySchema,
  Client,
  ComponentDefinition,
  Method,
  Params,
  RelationDefinition,
  Result,
} from "ecsd-client";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { toast } from "../ui/toasts.js";
import type { EventLog } from "./event-log.js";
import type { Names } from "./names.js";
import { type Polled, usePoll } from "./poll.js";
import type { Sample } from "./vitals.js";

export interface Room {
  client: Client;
  info: Result<AnySchema, "room.info">;
  components: ComponentDefinition[];
  relations: RelationDefinition[];
  samples: readonly Sample[];
  names: Names;
  log: EventLog;
  canWrite: boolean;
  isAdmin: boolean;
  /** It goes up at each `refresh`, which has everything on the page read again at once. */
  revision: number;
  refresh(): void;
}

export const RoomContext = createContext<Room>(undefined as never);

export function useRoom(): Room {
  return useContext(RoomContext);
}

/** A poll of the room, which also shows the user's own writes straight away. */
export function useLive<T>(
  load: (room: Room) => Promise<T>,
  inputs: unknown[],
  shortest: number,
): Polled<T> {
  const room = useRoom();
  return usePoll(() => load(room), [room.revision, ...inputs], shortest);
}

export type Write = <M extends Method>(method: M, params: Params<AnySchema, M>) => Promise<boolean>;

/** Gives a function that makes a change, and tells the user if it fails. */
export function useWrite(): Write {
  const { client, refresh } = useRoom();
  return async (method, params) => {
    try {
      await client.raw(method, params);
      return true;
    } catch (error) {
      toast((error as Error).message, "bad");
      return false;
    } finally {
      refresh();
    }
  };
}
