import { counted, megabytes, print, printJson } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

export function compact(options: DataOptions & { readonly json?: boolean }): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    const report = await session.compact();
    if (options.json) return printJson(report);
    const { documentsRemoved, bytesBefore, bytesAfter } = report;
    const freed = megabytes(Math.max(0, bytesBefore - bytesAfter));
    await print(
      `Removed ${counted(documentsRemoved, "deleted document")}, and freed ${freed}: from ${megabytes(bytesBefore)} to ${megabytes(bytesAfter)}\n`,
    );
  });
}
