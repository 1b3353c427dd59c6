/** What may be a literal. It holds nothing that could end one, or a line. Only the parser can confirm it. */
export const LITERAL = /"[^"&\p{Cc}]*"|'[^'&\p{Cc}]*'|\b\d{1,15}\b/gu;
