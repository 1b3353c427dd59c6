import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";

test("the woodland example plans every plot but the reserves", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["examples/woodland/start.js"], {
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("Batch 5 plans 1090 plots");
  expect(stdout.trimEnd().split("\n").slice(-6)).toEqual([
    "willow: 1818 plots, to be cut from 2027 to 2029",
    "hazel: 1818 plots, to be cut from 2032 to 2034",
    "chestnut: 1818 plots, to be cut from 2039 to 2041",
    "hornbeam: 1818 plots, to be cut from 2044 to 2046",
    "oak: 1818 plots, to be cut from 2049 to 2051",
    "910 reserves left alone, 0 plots without a plan",
  ]);
});

test("in the example of priorities, the last order is not the last to be carried out", async () => {
  const space = new Workspace();
  const inExample = (file: string) => resolve("examples/priorities", file);
  expect(await space.coppice("config", "apply", inExample("crew.json"))).toMatchObject({ status: 0 });
  const { status, stderr } = await space.coppice("run", inExample("work-orders.xqy"));
  expect([status, stderr.match(/felled/g)?.length]).toEqual([0, 7]);
  expect(stderr).toMatch(/started on the ash.*started on hazel 6/s);
});

test("the buoys example finds the three buoys near the island through its indexes", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["examples/buoys/start.js"], {
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("geospatial index on reading/(@lat, @lon)");
  expect(stdout.trimEnd().split("\n").slice(-3)).toEqual([
    "B19: 6 readings, waves up to 4.7 m",
    "B20: 6 readings, waves up to 4.3 m",
    "B21: 6 readings, waves up to 4.6 m",
  ]);
});
