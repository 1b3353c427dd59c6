// Server fields live in the host's memory, so that all evaluators see the same ones.

const MAX_MEGABYTES = 256;

export interface ServerField {
  /** A portable sequence in JSON. */
  readonly value?: string;
  readonly privilege?: string;
}

interface FieldKey {
  readonly server: string;
  readonly name: string;
}

export interface FieldCalls {
  serverField(key: FieldKey): ServerField | undefined;
  /** With the privilege of each. */
  serverFieldNames(server: string): [name: string, privilege: string | undefined][];
  /** Changes the parts that are given. Answers why not, if it cannot. */
  setServerField(change: FieldKey & { readonly field: ServerField }): string | undefined;
}

export function serverFieldCalls(): FieldCalls {
  const servers = new Map<string, Map<string, ServerField>>();
  let length = 0;
  return {
    serverField: ({ server, name }) => servers.get(server)?.get(name),
    serverFieldNames: (server) =>
      [...(servers.get(server) ?? [])]
        .filter(([, { value }]) => value)
        .map(([name, { privilege }]) => [name, privilege]),
    setServerField({ server, name, field }) {
      const fields = servers.get(server) ?? new Map<string, ServerField>();
      const changed = { ...fields.get(name), ...field };
      const growth = lengthOf(name, changed) - lengthOf(name, fields.get(name));
      if (length + growth > MAX_MEGABYTES * 2 ** 20)
        return `Server fields can hold ${MAX_MEGABYTES} MB in all`;
      length += growth;
      if (lengthOf(name, changed) === 0) fields.delete(name);
      else servers.set(server, fields.set(name, changed));
      return undefined;
    },
  };
}

function lengthOf(name: string, { value = "", privilege = "" }: ServerField = {}): number {
  return value || privilege ? name.length + value.length + privilege.length : 0;
}
