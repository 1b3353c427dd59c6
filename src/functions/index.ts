import type { Builtin } from "../xquery/builtin.ts";
import { configurationFunctions } from "./admin/configuration.ts";
import { arrayFunctions } from "./array/arrays.ts";
import { highlightFunctions } from "./cts/highlight.ts";
import { queryFunctions } from "./cts/queries.ts";
import { relevanceFunctions } from "./cts/relevance.ts";
import { searchFunctions } from "./cts/search.ts";
import { tokenFunctions } from "./cts/tokens.ts";
import { wordLexiconFunctions } from "./cts/words.ts";
import { fileDocumentFunctions } from "./files/documents.ts";
import { filesystemFunctions } from "./files/filesystem.ts";
import { accessorFunctions } from "./fn/accessors.ts";
import { aggregateFunctions } from "./fn/aggregates.ts";
import { booleanFunctions } from "./fn/booleans.ts";
import { contextFunctions } from "./fn/context.ts";
import { dateFunctions } from "./fn/dates.ts";
import { diagnosticFunctions } from "./fn/diagnostics.ts";
import { documentFunctions } from "./fn/documents.ts";
import { formattingFunctions } from "./fn/formatting.ts";
import { higherOrderFunctions, draftHigherOrderFunctions } from "./fn/higher-order.ts";
import { identifierFunctions } from "./fn/identifiers.ts";
import { w3cJsonFunctions } from "./fn/json/functions.ts";
import { loadModuleFunctions } from "./fn/load-module.ts";
import { nodeFunctions } from "./fn/nodes.ts";
import { numberFunctions } from "./fn/numbers.ts";
import { parseAndSerializeFunctions } from "./fn/parse-and-serialize.ts";
import { qnameFunctions } from "./fn/qnames.ts";
import { randomFunctions } from "./fn/random.ts";
import { regularExpressionFunctions } from "./fn/regular-expressions.ts";
import { sequenceFunctions } from "./fn/sequences.ts";
import { stringComparisonFunctions } from "./fn/string-comparison.ts";
import { stringFunctions } from "./fn/strings.ts";
import { transformFunctions } from "./fn/transform.ts";
import { unparsedTextFunctions } from "./fn/unparsed-text.ts";
import { uriFunctions } from "./fn/uris.ts";
import { geoMeasureFunctions } from "./geo/measures.ts";
import { regionFunctions } from "./geo/regions.ts";
import { httpClientFunctions } from "./http/client.ts";
import { credentialFunctions } from "./http/credentials.ts";
import { multipartFunctions } from "./http/multipart.ts";
import { requestFunctions } from "./http/request.ts";
import { responseFunctions } from "./http/response.ts";
import { applicationStateFunctions } from "./http/state.ts";
import { jsonContainerFunctions } from "./json/containers.ts";
import { lexiconFunctions } from "./lexicons/index.ts";
import { mapFunctions } from "./map/maps.ts";
import { elementaryMathFunctions } from "./math/elementary.ts";
import { statisticsFunctions } from "./math/statistics.ts";
import { searchApiFunctions } from "./search-api/rows.ts";
import { securityRecordFunctions } from "./security/records.ts";
import { w3cMapFunctions } from "./w3c-map/maps.ts";
import { binaryFunctions } from "./xdmp/binaries.ts";
import { databaseFunctions } from "./xdmp/databases.ts";
import { topologyFunctions } from "./xdmp/topology.ts";
import { describeFunctions } from "./xdmp/describe.ts";
import { documentMetadataFunctions } from "./xdmp/document-metadata.ts";
import { storedDocumentFunctions } from "./xdmp/documents.ts";
import { environmentFunctions } from "./xdmp/environment.ts";
import { evalFunctions } from "./xdmp/eval.ts";
import { functionValueFunctions } from "./xdmp/function-values.ts";
import { hashFunctions } from "./xdmp/hashes.ts";
import { integerFunctions } from "./xdmp/integers.ts";
import { jsonConversionFunctions } from "./xdmp/json.ts";
import { logFunctions } from "./xdmp/log.ts";
import { nodeUpdateFunctions } from "./xdmp/node-updates.ts";
import { markLogicNodeFunctions } from "./xdmp/nodes.ts";
import { permissionFunctions } from "./xdmp/permissions.ts";
import { propertyFunctions } from "./xdmp/properties.ts";
import { quoteFunctions } from "./xdmp/quote.ts";
import { markLogicRandomFunctions } from "./xdmp/random.ts";
import { serverFunctions } from "./xdmp/servers.ts";
import { taskFunctions } from "./xdmp/spawn.ts";
import { strftimeFunctions } from "./xdmp/strftime.ts";
import { markLogicStringFunctions } from "./xdmp/strings.ts";
import { transactionFunctions } from "./xdmp/transactions.ts";
import { typeFunctions } from "./xdmp/types.ts";
import { userFunctions } from "./xdmp/users.ts";
import { xsltFunctions } from "./xdmp/xslt.ts";
import { traceFunctions } from "./xdmp/trace.ts";
import { forestReportFunctions } from "./xdmp/forest-reports.ts";
import { calendarFunctions } from "./xdmp/calendar.ts";
import { parseDateFunctions } from "./xdmp/parse-date.ts";
import { archiveFunctions } from "./convert/archives.ts";
import { tidyFunctions } from "./convert/tidy.ts";
import { filterFunctions } from "./convert/filter.ts";
import { spellFunctions } from "./spell/spell.ts";
import { emailFunctions } from "./http/email.ts";
import { serverSettingFunctions } from "./xdmp/server-settings.ts";
import { registeredQueryFunctions } from "./cts/registered.ts";

/** Every built-in function, as the compiler is given them. */
export const builtins: readonly Builtin[] = [
  ...configurationFunctions,
  ...arrayFunctions,
  ...highlightFunctions,
  ...queryFunctions,
  ...relevanceFunctions,
  ...searchFunctions,
  ...searchApiFunctions,
  ...tokenFunctions,
  ...wordLexiconFunctions,
  ...accessorFunctions,
  ...aggregateFunctions,
  ...booleanFunctions,
  ...contextFunctions,
  ...dateFunctions,
  ...diagnosticFunctions,
  ...documentFunctions,
  ...formattingFunctions,
  ...higherOrderFunctions,
  ...draftHigherOrderFunctions,
  ...identifierFunctions,
  ...w3cJsonFunctions,
  ...loadModuleFunctions,
  ...nodeFunctions,
  ...numberFunctions,
  ...parseAndSerializeFunctions,
  ...qnameFunctions,
  ...randomFunctions,
  ...regularExpressionFunctions,
  ...sequenceFunctions,
  ...stringComparisonFunctions,
  ...stringFunctions,
  ...transformFunctions,
  ...unparsedTextFunctions,
  ...uriFunctions,
  ...geoMeasureFunctions,
  ...regionFunctions,
  ...multipartFunctions,
  ...filesystemFunctions,
  ...fileDocumentFunctions,
  ...credentialFunctions,
  ...httpClientFunctions,
  ...requestFunctions,
  ...responseFunctions,
  ...applicationStateFunctions,
  ...jsonContainerFunctions,
  ...lexiconFunctions,
  ...mapFunctions,
  ...elementaryMathFunctions,
  ...statisticsFunctions,
  ...w3cMapFunctions,
  ...binaryFunctions,
  ...describeFunctions,
  ...documentMetadataFunctions,
  ...storedDocumentFunctions,
  ...databaseFunctions,
  ...topologyFunctions,
  ...environmentFunctions,
  ...evalFunctions,
  ...transactionFunctions,
  ...functionValueFunctions,
  ...hashFunctions,
  ...integerFunctions,
  ...jsonConversionFunctions,
  ...nodeUpdateFunctions,
  ...markLogicNodeFunctions,
  ...permissionFunctions,
  ...propertyFunctions,
  ...quoteFunctions,
  ...markLogicRandomFunctions,
  ...logFunctions,
  ...serverFunctions,
  ...taskFunctions,
  ...strftimeFunctions,
  ...markLogicStringFunctions,
  ...typeFunctions,
  ...userFunctions,
  ...securityRecordFunctions,
  ...traceFunctions,
  ...forestReportFunctions,
  ...calendarFunctions,
  ...parseDateFunctions,
  ...archiveFunctions,
  ...tidyFunctions,
  ...filterFunctions,
  ...spellFunctions,
  ...emailFunctions,
  ...serverSettingFunctions,
  ...registeredQueryFunctions,
  ...xsltFunctions,
];
