(: The words of the dictionary's English meanings, and the pairs of them that start a meaning.
   BaseX reads the Vietnamese đ as d, and coppice does not, so words that start with d are left out. :)
declare variable $meanings := collection()//meaning[not(@m_lang)][matches(., "^[a-z ]+$")] ! string();
declare variable $words := distinct-values($meanings ! tokenize(., " ")[.])[not(starts-with(., "d"))];
declare variable $phrases :=
  distinct-values($meanings[matches(., "^[a-z]+ [a-z]")] ! replace(., "^([a-z]+ [a-z]+).*", "$1"));
declare variable $prefixes := distinct-values($words[string-length() > 4] ! substring(., 1, 4));
