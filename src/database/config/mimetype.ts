import { BUILT_IN_MIMETYPES } from "../../formats/mimetypes.ts";
import { type Configuration, serverProperties } from "./configuration.ts";
import { configurationError, record } from "./property.ts";
import { merged, type ResourceKind } from "./resource.ts";
import { MIMETYPE_PROPERTIES, type ServerProperties } from "./server-properties.ts";
import { withServerProperties } from "./task-server.ts";

const configured = (configuration: Configuration): ServerProperties["mimetype"] =>
  serverProperties(configuration).mimetype;

export const MIMETYPES: ResourceKind = {
  name: "mimetype",
  identity: ["name"],
  table: MIMETYPE_PROPERTIES,
  all: (configuration) => [
    ...new Map(
      [...BUILT_IN_MIMETYPES, ...configured(configuration)].map((each) => [each.name, { ...each }]),
    ).values(),
  ],
  save(configuration, given) {
    const old = MIMETYPES.all(configuration).find(({ name }) => name === given.name);
    const mimetype = record(MIMETYPE_PROPERTIES).read({ ...old, ...given }, "A mimetype");
    return withServerProperties(configuration, {
      mimetype: merged(configured(configuration), "name", mimetype),
    });
  },
  remove(configuration, { name }) {
    const mimetype = configured(configuration).filter((each) => each.name !== name);
    if (mimetype.length === configured(configuration).length)
      throw configurationError(
        `The mimetype ${String(name)} is built in. It can be changed, but not deleted`,
      );
    return withServerProperties(configuration, { mimetype });
  },
};
