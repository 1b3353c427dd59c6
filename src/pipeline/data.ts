// Bytes that are not parsed, wrapped in an element so that they can flow between steps.
import { asBuffer, decodeText } from "../formats/encoding.ts";
import { isXmlType, parameterOf } from "../formats/media-types.ts";
import { QName } from "../model/atomic/qname.ts";
import type { XNode } from "../model/nodes/node.ts";
import { STEP_NAMESPACE, stepName } from "./names.ts";
import { isTextType, type Resource } from "./resources.ts";
import { type Attribute, elementDocument } from "./trees.ts";

/** Text as it is, and anything else in base64. */
export function wrapData(
  { uri, bytes }: Resource,
  contentType: string,
  wrapper: QName,
  more: readonly Attribute[] = [],
): XNode {
  const isText = isXmlType(contentType) || isTextType(contentType);
  const attributes = [wrapperAttribute(wrapper, "content-type", contentType), ...more];
  if (!isText) attributes.push(wrapperAttribute(wrapper, "encoding", "base64"));
  const text = isText
    ? decodeText(bytes, { uri, encoding: parameterOf(contentType, "charset") })
    : inBase64(bytes);
  return elementDocument({ name: wrapper, attributes }, [text], uri);
}

/** It is in the step namespace unless its element is. */
export function wrapperAttribute(wrapper: QName, local: string, value: string): Attribute {
  return { name: wrapper.namespace === STEP_NAMESPACE ? new QName("", local) : stepName(local), value };
}

export function isInBase64(wrapper: XNode): boolean {
  return (
    (wrapper.attributeValue("", "encoding") ?? wrapper.attributeValue(STEP_NAMESPACE, "encoding")) ===
    "base64"
  );
}

/** In lines, as MIME writes it. */
export function inBase64(bytes: Uint8Array): string {
  return asBuffer(bytes)
    .toString("base64")
    .replace(/.{1,76}/g, "$&\n");
}
