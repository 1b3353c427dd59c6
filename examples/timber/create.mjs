// Makes the SQLite database timber.db beside this file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";

const database = new DatabaseSync(join(import.meta.dirname, "timber.db"));
database.exec(`drop table if exists loads; ${readFileSync(join(import.meta.dirname, "loads.sql"), "utf8")}`);
database.close();
