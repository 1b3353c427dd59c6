import { Plus } from "lucide-preact";
import { changeIndexes, type Properties } from "../api/manage.ts";
import { getPlan, type Query } from "../api/query.ts";
import { navigate } from "../shell/router.ts";
import { chosenDatabase } from "../shell/database.tsx";
import { Button } from "../ui/button.tsx";
import { Badge, Card, Scroller } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { attempt } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";

/** Compiles the query again, and does not run it. */
export function PlanView({ query }: { query: Query }) {
  const plan = useLoad((signal) => getPlan(query, signal), [query]);
  const noScan =
    query.language === "xquery"
      ? "No path searches the database."
      : "JavaScript has no plan: it runs as it is written.";
  return (
    <Loaded from={plan}>
      {(statements) => (
        <Scroller label="Plan">
          <div class="page-body">
            {statements.map(({ isUpdate, scans, rewrites }, index) => (
              <Card
                title={`Statement ${index + 1}`}
                actions={<Badge tone={isUpdate ? "warn" : "good"}>{isUpdate ? "update" : "query"}</Badge>}
              >
                {scans.length === 0 && <p class="plan-part muted">{noScan}</p>}
                {scans.map((scan) => (
                  <Scan scan={scan} database={query.database} />
                ))}
                {rewrites.length > 0 && (
                  <div class="plan-part">
                    <h3>Rewrites</h3>
                    <span class="row">
                      {[...new Set(rewrites)].map((name) => (
                        <Badge>{name}</Badge>
                      ))}
                    </span>
                  </div>
                )}
              </Card>
            ))}
          </div>
        </Scroller>
      )}
    </Loaded>
  );
}

/** A scan is a heading, and then lines such as "path index: has /plot". */
function Scan({ scan, database }: { scan: string; database: string }) {
  const [heading, ...lines] = scan.split("\n");
  return (
    <div class="plan-part">
      <h3>{heading}</h3>
      <dl class="facts">
        {lines.map((line) => {
          const [, label, text, index] =
            /^\s*(?:([\w ]+): )?(.*?)(?:, which is (\{"[\w-]+-index":.*\}))?$/s.exec(line)!;
          return [
            <dt>{label}</dt>,
            <dd>
              {text}
              {index && (
                <Button icon={Plus} onClick={() => attempt(() => addIndex(database, JSON.parse(index)))}>
                  Add this index
                </Button>
              )}
            </dd>,
          ];
        })}
      </dl>
    </div>
  );
}

async function addIndex(database: string, lists: Record<string, Properties[]>): Promise<void> {
  for (const [property, added] of Object.entries(lists))
    await changeIndexes(database, property, (entries) => [...entries, ...added]);
  chosenDatabase.value = database;
  navigate("indexes");
}
