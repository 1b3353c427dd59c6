import { CoppiceError } from "../../model/errors.ts";

export interface ClusterAddress {
  /** It may hold a password, so keep it out of messages. */
  readonly url: URL;
  readonly schema: string;
  readonly name: string;
  readonly folder: string;
}

export interface Settings {
  /** A host that is silent for this long is evicted. */
  readonly leaseMilliseconds: number;
  readonly cacheBytes: number;
  /** Parts that come to less than this stay in PostgreSQL, where they cost no request of their own. */
  readonly uploadBytes: number;
}

export function readSettings(): Settings {
  return {
    leaseMilliseconds: Math.ceil(positive("COPPICE_LEASE_SECONDS", 10) * 1000),
    cacheBytes: positive("COPPICE_CACHE_MEGABYTES", 4096) * 2 ** 20,
    uploadBytes: positive("COPPICE_UPLOAD_KILOBYTES", 256) * 1024,
  };
}

function positive(name: string, fallback: number): number {
  const value = Number(process.env[name] || fallback);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new CoppiceError("XDMP-ARG", `${name} must be a number above 0`);
}
