import { Pencil, Plus, SearchX, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { getProperties, listNames, remove } from "../api/manage.ts";
import { user } from "../shell/session.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmFirst } from "../ui/dialog.tsx";
import { SearchBox } from "../ui/form.tsx";
import { Badge, Card, Page, Pager } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useLoad } from "../ui/use-load.ts";
import { useSettled } from "../ui/use-settled.ts";
import { type Account, AccountForm, type AccountKind } from "./account-form.tsx";

const PAGE_SIZE = 50;

/** Such roles exist only because programs name them, so they are listed last. */
const isFiller = ({ description = "" }: Account) => Number(description.endsWith("has no privilege here"));

export default function SecurityPage() {
  return (
    <Page title="Users and roles">
      <Accounts kind="user" title="Users" />
      <Accounts kind="role" title="Roles" />
    </Page>
  );
}

/** The Management API lists only names, so the properties are fetched for one page at a time. */
async function loadPage(kind: AccountKind, filter: string, page: number, signal: AbortSignal) {
  const names = (await listNames(kind, signal)).filter((name) =>
    name.toLowerCase().includes(filter.toLowerCase()),
  );
  const load = async (name: string): Promise<Account> => ({
    ...(await getProperties(kind, name, signal)),
    name,
  });
  return {
    total: names.length,
    accounts: (await Promise.all(names.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(load))).sort(
      (a, b) => isFiller(a) - isFiller(b),
    ),
  };
}

function Accounts({ kind, title }: { kind: AccountKind; title: string }) {
  const [text, setText] = useState("");
  const filter = useSettled(text);
  const [page, setPage] = useState(0);
  const [edited, setEdited] = useState<Account | "new">();
  const list = useLoad((signal) => loadPage(kind, filter, page, signal), [filter, page]);
  const askToDelete = ({ name }: Account) =>
    confirmFirst({
      title: `Delete the ${kind} ${name}?`,
      text:
        kind === "user"
          ? `${name === user.value ? "That is you. You" : "They"} can no longer sign in.`
          : "Its users and roles lose what it grants.",
      action: "Delete",
      run: () => remove(kind, name).then(list.reload),
    });
  const columns: Column<Account>[] = [
    {
      title: "Name",
      cell: ({ name }) => [
        <strong>{name}</strong>,
        " ",
        kind === "user" && name === user.value && <Badge tone="good">you</Badge>,
      ],
    },
    {
      title: "Description",
      isMinor: true,
      kind: "main",
      cell: ({ description }) => <span class="muted">{description}</span>,
    },
    {
      title: kind === "user" ? "Roles" : "Inherits",
      cell: ({ role = [] }) => (
        <span class="row">
          {role.map((name) => (
            <Badge>{name}</Badge>
          ))}
        </span>
      ),
    },
    {
      title: "Actions",
      kind: "actions",
      cell: (account) => [
        <IconButton
          icon={Pencil}
          label={`Edit the ${kind} ${account.name}`}
          onClick={() => setEdited(account)}
        />,
        <IconButton
          icon={Trash2}
          label={`Delete the ${kind} ${account.name}`}
          onClick={() => askToDelete(account)}
        />,
      ],
    },
  ];
  const actions = (
    <>
      <SearchBox label={`Find a ${kind}`} value={text} onInput={(value) => (setText(value), setPage(0))} />
      <Button icon={Plus} onClick={() => setEdited("new")}>
        New {kind}
      </Button>
    </>
  );
  return (
    <Card title={title} actions={actions}>
      <Loaded from={list}>
        {({ total, accounts }) => (
          <>
            {total > 0 ? (
              <Table label={title} columns={columns} rows={accounts} />
            ) : (
              <Empty icon={SearchX} title={`No ${kind} matches`} />
            )}
            <Pager page={page} size={PAGE_SIZE} total={total} onChange={setPage} />
          </>
        )}
      </Loaded>
      {edited && (
        <AccountForm
          kind={kind}
          account={edited === "new" ? undefined : edited}
          onSaved={list.reload}
          onClose={() => setEdited(undefined)}
        />
      )}
    </Card>
  );
}
