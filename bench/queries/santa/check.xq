xquery version "3.1";
(: Nice kids with exactly one toy, other kids with any, and the kinds of toy given. :)
string-join(
  (
    count(collection()/kid[nice][count(toy) = 1]),
    count(collection()/kid[not(nice)][toy]),
    count(distinct-values(collection()/kid/toy))
  ),
  " "
)
