xquery version "3.1";
(: A look-up by value: the characters that mean "forest". :)
string-join(sort(collection()//character[reading_meaning/rmgroup/meaning = "forest"]/literal/string()), " ")
