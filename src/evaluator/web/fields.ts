import { CoppiceError } from "../../model/errors.ts";
import { EMPTY, type Sequence } from "../../model/item.ts";
import type { PortableSequence } from "../../model/portable.ts";
import type { ServerField } from "../../host/server-fields.ts";
import type { ServerFields } from "../../xquery/web-services.ts";
import { host } from "../host-calls.ts";
import { fromPortableSequence, toPortableSequence } from "../portable/portable.ts";
import type { Snapshots } from "../transactions/snapshots.ts";

export function writeField(value: Sequence): string | undefined {
  return value.length === 0 ? undefined : JSON.stringify(toPortableSequence(value));
}

export function readField(json: string | undefined): Sequence {
  return json === undefined ? EMPTY : fromPortableSequence(JSON.parse(json) as PortableSequence);
}

export class HostFields implements ServerFields {
  private readonly snapshots: Snapshots;
  private readonly server: string;

  constructor(snapshots: Snapshots, server: string) {
    snapshots.requireFolder();
    this.snapshots = snapshots;
    this.server = server;
  }

  get(name: string): Sequence {
    return readField(this.permitted(name)?.value);
  }

  set(name: string, value: Sequence): void {
    this.change(name, { value: writeField(value) });
  }

  protect(name: string, privilege: string | undefined): void {
    this.change(name, { privilege });
  }

  names(): string[] {
    const { principal } = this.snapshots;
    const all = host.serverFieldNames(this.server);
    return all.filter(([, privilege]) => !privilege || principal.has(privilege)).map(([name]) => name);
  }

  private permitted(name: string): ServerField | undefined {
    const field = host.serverField({ server: this.server, name });
    if (field?.privilege) this.snapshots.principal.require(field.privilege);
    return field;
  }

  private change(name: string, field: ServerField): void {
    if (!this.snapshots.principal.isAdmin) this.permitted(name);
    const refusal = host.setServerField({ server: this.server, name, field });
    if (refusal) throw new CoppiceError("XDMP-TOOBIG", refusal);
  }
}
