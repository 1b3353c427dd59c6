import { computed } from "@preact/signals";
import { Database } from "lucide-preact";
import { Options } from "../ui/form.tsx";
import { useLoad } from "../ui/use-load.ts";
import { databaseNames, loadDatabaseNames } from "./session.ts";
import { storedForUser } from "./stored.ts";

/** For this window alone, so that another cannot change what a query here runs on. */
export const chosenDatabase = storedForUser("database", "", sessionStorage);

export const database = computed(() => {
  const { names, default: usual } = databaseNames.value;
  return names.includes(chosenDatabase.value) ? chosenDatabase.value : usual;
});

export function DatabasePicker({ onChange }: { onChange?: () => void }) {
  useLoad(loadDatabaseNames, []);
  const choose = (name: string) => {
    chosenDatabase.value = name;
    onChange?.();
  };
  return (
    <span class="adorned">
      <Database />
      <select
        aria-label="Database"
        value={database.value}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <Options values={databaseNames.value.names} />
      </select>
    </span>
  );
}
