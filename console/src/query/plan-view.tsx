import { getPlan, type Query } from "../api/query.ts";
import { Badge, Card, Scroller } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";

/** Compiles the query again, and does not run it. */
export function PlanView({ query }: { query: Query }) {
  const plan = useLoad((signal) => getPlan(query, signal), [query]);
  const noScan = query.language === "xquery" ? "No path searches the database." : "JavaScript has no plan: it runs as it is written.";
  return (
    <Loaded from={plan}>
      {(statements) => (
        <Scroller label="Plan">
          <div class="page-body">
            {statements.map(({ isUpdate, scans, rewrites }, index) => (
              <Card title={`Statement ${index + 1}`} actions={<Badge tone={isUpdate ? "warn" : "good"}>{isUpdate ? "update" : "query"}</Badge>}>
                <dl class="facts padded">
                  <dt>Reads</dt>
                  <dd class="plan-list">{scans.length > 0 ? scans.map((scan) => <pre>{scan}</pre>) : noScan}</dd>
                  <dt>Rewrites</dt>
                  <dd class="plan-list">{rewrites.length > 0 ? [...new Set(rewrites)].map((name) => <Badge>{name}</Badge>) : "None"}</dd>
                </dl>
              </Card>
            ))}
          </div>
        </Scroller>
      )}
    </Loaded>
  );
}
