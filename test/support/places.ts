// Tests keep their data in folders, unless COPPICE_TEST_POSTGRES and perhaps COPPICE_TEST_BLOBS name servers.
import { randomUUID } from "node:crypto";

export interface Servers {
  readonly postgres?: string;
  readonly blobs?: string;
}

export const SERVERS: Servers = {
  postgres: process.env.COPPICE_TEST_POSTGRES,
  blobs: process.env.COPPICE_TEST_BLOBS,
};

/** For the tests of what only a folder has. */
export const IN_FOLDERS = !SERVERS.postgres;

/** A place for new data, and the environment in which commands use it. A host's own files go in the folder. */
export function newPlace(
  folder: string,
  { postgres, blobs }: Servers = SERVERS,
): { data: string; env: NodeJS.ProcessEnv } {
  if (!postgres) return { data: folder, env: {} };
  const data = `${postgres}?schema=test_${randomUUID().slice(0, 8)}`;
  const shared = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(AWS|COPPICE)_/.test(name)),
  );
  return { data, env: { ...shared, COPPICE_DATA: data, COPPICE_BLOBS: blobs, COPPICE_HOST_FOLDER: folder } };
}
