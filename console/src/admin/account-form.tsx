import "./admin.css";
import { useState } from "preact/hooks";
import { create, listNames, putProperties } from "../api/manage.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form, SearchBox } from "../ui/form.tsx";
import { Loaded } from "../ui/states.tsx";
import { notify } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";

export type AccountKind = "user" | "role";

/** A user or a role. */
export interface Account {
  readonly name: string;
  readonly description?: string;
  readonly role?: readonly string[];
  readonly privilege?: readonly { readonly "privilege-name": string }[];
}

interface AccountFormProps {
  kind: AccountKind;
  /** Absent for a new one. */
  account?: Account;
  onSaved: () => void;
  onClose: () => void;
}

export function AccountForm({ kind, account, onSaved, onClose }: AccountFormProps) {
  const choices = useLoad(
    (signal) =>
      Promise.all([listNames("role", signal), kind === "role" ? listNames("privilege", signal) : []]),
    [],
  );
  const granted = account?.privilege ?? [];
  const save = async ({ name, description, password }: Record<string, string>, data: FormData) => {
    const privilegeNamed = (name: unknown) =>
      granted.find((each) => each["privilege-name"] === name) ?? { "privilege-name": name };
    const properties = {
      description,
      role: data.getAll("role"),
      ...(kind === "role"
        ? { privilege: data.getAll("privilege").map(privilegeNamed) }
        : password && { password }),
    };
    await (account
      ? putProperties(kind, account.name, properties)
      : create(kind, { [`${kind}-name`]: name, ...properties }));
    notify(`Saved the ${kind} ${account?.name ?? name}`);
    onSaved();
    onClose();
  };
  return (
    <Dialog title={account ? `The ${kind} ${account.name}` : `New ${kind}`} onClose={onClose}>
      <Loaded from={choices}>
        {([roles, privileges]) => (
          <Form action="Save" onSubmit={save} onCancel={onClose}>
            <div class="form-row">
              <Field label="Name">
                <input
                  name="name"
                  defaultValue={account?.name}
                  disabled={account !== undefined}
                  autocomplete="off"
                  required
                />
              </Field>
              {kind === "user" && (
                <Field label="Password">
                  <input
                    name="password"
                    type="password"
                    autocomplete="new-password"
                    required={!account}
                    placeholder={account && "Unchanged"}
                  />
                </Field>
              )}
            </div>
            <Field label="Description">
              <input name="description" defaultValue={account?.description} />
            </Field>
            <Checklist
              label={kind === "user" ? "Roles" : "Inherited roles"}
              name="role"
              all={roles.filter((role) => kind === "user" || role !== account?.name)}
              chosen={account?.role ?? []}
            />
            {kind === "role" && (
              <Checklist
                label="Privileges"
                name="privilege"
                all={privileges}
                chosen={granted.map((each) => each["privilege-name"])}
              />
            )}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

function Checklist({
  label,
  name,
  all,
  chosen,
}: {
  label: string;
  name: string;
  all: readonly string[];
  chosen: readonly string[];
}) {
  const [filter, setFilter] = useState("");
  return (
    <fieldset class="field checklist">
      <legend>{label}</legend>
      <SearchBox label={`Find a ${name}`} value={filter} onInput={setFilter} />
      <div>
        {/* Those that the filter hides are still part of the form. */}
        {[...new Set([...chosen, ...all])].map((value) => (
          <label class="row" hidden={!value.toLowerCase().includes(filter.toLowerCase())}>
            <input type="checkbox" name={name} value={value} defaultChecked={chosen.includes(value)} />
            <span class="clip">{value}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
