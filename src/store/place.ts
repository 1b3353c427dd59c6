import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CoppiceError } from "../model/errors.ts";
import { storeExists } from "./folder.ts";
import type { Store } from "./store.ts";

const DEFAULT_SCHEMA = "coppice";

export interface Opening {
  /** The id of the session that opens it. */
  readonly session: string;
  /** Whether to create a store that is missing. */
  readonly create: boolean;
  /** The session has had it open before, so it is worth waiting for. */
  readonly isReturning?: boolean;
  /** An `s3://` URL, for large stands. An empty one, as of a variable that is not filled in, is none. */
  readonly blobs?: string;
  /** The session is closing. It gives up opening, and waits little for anything else. */
  readonly signal?: AbortSignal;
}

/** Where a store is: what `--data` names. */
export interface Place {
  /** To show. It has no password. */
  readonly name: string;
  /** On this machine, for what a host keeps beside the store. */
  readonly folder: string;
  /** The variable of the environment that has its password, which nothing else may be given. */
  readonly passwordVariable?: string;
  /** False only if it is known that there is no store, without opening it. */
  mayExist(): boolean;
  open(opening: Opening): Promise<Store>;
}

export function placeOf(data: string): Place {
  return isAddress(data) ? clusterAt(readUrl(data)) : folderAt(resolve(data));
}

/** Whether it names a service rather than a folder: as a URL, also JDBC's, or by libpq's keywords. */
export function isAddress(text: string): boolean {
  return /^([a-z][a-z0-9+.-]+:)+\/\/|^postgres(ql)?:|(^|\s)password=/i.test(text);
}

function folderAt(folder: string): Place {
  return {
    name: folder,
    folder,
    mayExist: () => storeExists(folder),
    open: async ({ blobs }) => {
      if (blobs) throw new CoppiceError("XDMP-OPTION", "--blobs needs --data to be a postgres:// URL");
      return (await import("./lmdb-store.ts")).openStore(folder);
    },
  };
}

function clusterAt(url: URL): Place {
  const schema = url.searchParams.get("schema") ?? DEFAULT_SCHEMA;
  if (!/^[a-z_][a-z0-9_]{0,62}$/.test(schema))
    throw new CoppiceError(
      "XDMP-ARG",
      "The schema in the URL of the data must be of small letters, digits and _",
    );
  const { protocol, username, host, pathname } = url;
  const name = `${protocol}//${username && `${username}@`}${host}${pathname}${schema === DEFAULT_SCHEMA ? "" : `?schema=${schema}`}`;
  const { COPPICE_HOST_FOLDER, XDG_CACHE_HOME } = process.env;
  const folder = resolve(
    COPPICE_HOST_FOLDER ||
      join(
        XDG_CACHE_HOME || join(homedir(), ".cache"),
        "coppice",
        `${host}${pathname}-${schema}`.replace(/[^\w.]/g, "-"),
      ),
  );
  return {
    name,
    folder,
    passwordVariable: url.password || url.searchParams.has("password") ? undefined : "PGPASSWORD",
    mayExist: () => true,
    open: async (opening) =>
      (await import("./cluster/cluster-store.ts")).openCluster({ url, schema, name, folder }, opening),
  };
}

/** No message shows the text, which may hold a password. */
function readUrl(text: string): URL {
  if (!/^postgres(ql)?:/i.test(text))
    throw new CoppiceError(
      "COPPICE-UNSUPPORTED",
      "Data can be kept in a folder or at a postgres:// URL, and at no other",
    );
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && !`${url.pathname}${url.hash}`.includes("@") && !/^[^=]*@/.test(url.search)) return url;
  throw new CoppiceError(
    "XDMP-ARG",
    "The URL of the data is malformed. In a password, write / ? and # as %2F %3F and %23",
  );
}
