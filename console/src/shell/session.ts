import { signal } from "@preact/signals";
import { ApiError, getJson, isRefused, request } from "../api/client.ts";

const PATH = "/coppice/v1/session";

/** Undefined until the server has said, and null if nobody has signed in. */
export const user = signal<string | null | undefined>(undefined);
/** Why the visit begins at the sign-in form, if that needs saying. */
export const startFailure = signal<Error | undefined>(undefined);

export const databaseNames = signal({ default: "", names: [] as readonly string[] });

export async function loadDatabaseNames(): Promise<void> {
  databaseNames.value = await getJson("/coppice/v1/database-names");
}

export async function signIn(json: { user: string; password: string }): Promise<void> {
  startFailure.value = undefined;
  await request("POST", PATH, { json });
  await identify();
}

export async function signOut(): Promise<void> {
  await request("DELETE", PATH);
  location.reload();
}

/** Uses the token in the link that `coppice serve` prints, or else the cookie of an earlier visit. */
export async function resumeSession(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) {
    history.replaceState(null, "", location.pathname);
    await request("POST", PATH, { json: { token } }).catch((error: Error) => (startFailure.value = error));
  }
  await identify().catch((error: Error) => {
    if (!(error instanceof ApiError && error.status === 401)) startFailure.value = error;
    user.value = null;
  });
}

async function identify(): Promise<void> {
  const { user: name } = await getJson<{ user: string }>(PATH);
  await loadDatabaseNames();
  // What is in memory belongs to the last user.
  if (user.value && user.value !== name) return location.reload();
  startFailure.value = undefined;
  isRefused.value = false;
  user.value = name;
}

// A link pasted into an open console changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && void resumeSession());
