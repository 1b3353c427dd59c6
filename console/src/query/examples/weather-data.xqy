xquery version "1.0-ml";
(: The towns are real. The weather is a formula: colder to the north, and warmest in the afternoon. :)

let $towns := "
  Aberdeen 57.15 -2.09, Amsterdam 52.37 4.90, Athens 37.98 23.73, Barcelona 41.39 2.17, Bari 41.12 16.87,
  Belgrade 44.79 20.45, Bergen 60.39 5.32, Berlin 52.52 13.40, Bilbao 43.26 -2.93, Bordeaux 44.84 -0.58,
  Brest 48.39 -4.49, Bucharest 44.43 26.10, Budapest 47.50 19.04, Cagliari 39.22 9.12, Copenhagen 55.68 12.57,
  Cork 51.90 -8.47, Dublin 53.35 -6.26, Frankfurt 50.11 8.68, Gdańsk 54.35 18.65, Glasgow 55.86 -4.25,
  Gothenburg 57.71 11.97, Hamburg 53.55 9.99, Helsinki 60.17 24.94, Kraków 50.06 19.94, Kyiv 50.45 30.52,
  Lisbon 38.72 -9.14, Ljubljana 46.06 14.51, London 51.51 -0.13, Lviv 49.84 24.03, Lyon 45.76 4.84,
  Madrid 40.42 -3.70, Manchester 53.48 -2.24, Marseille 43.30 5.37, Milan 45.46 9.19, Munich 48.14 11.58,
  Oslo 59.91 10.75, Palermo 38.12 13.36, Paris 48.86 2.35, Porto 41.15 -8.61, Prague 50.08 14.44,
  Reykjavík 64.15 -21.94, Riga 56.95 24.11, Rome 41.90 12.50, Sarajevo 43.86 18.41, Seville 37.39 -5.98,
  Sofia 42.70 23.32, Stockholm 59.33 18.07, Tórshavn 62.01 -6.77, Tromsø 69.65 18.96, Valencia 39.47 -0.38,
  Vienna 48.21 16.37, Vilnius 54.69 25.28, Warsaw 52.23 21.01, Zürich 47.38 8.54"
for $town at $number in tokenize($towns, ",")
let $parts := tokenize(normalize-space($town), " ")
let $uri := "/examples/weather/" || $parts[1] || ".xml"
where not(doc-available($uri))
return xdmp:document-insert(
  $uri,
  <station name="{ $parts[1] }" lat="{ $parts[2] }" lon="{ $parts[3] }">{
    for $hour in 0 to 15
    let $celsius := 52 - 0.75 * number($parts[2]) + 4 * math:sin(($hour - 9) div 3.82) + $number * 7 mod 4
    return
      <reading at="{ xs:dateTime('2026-05-01T00:00:00Z') + $hour * xs:dayTimeDuration('PT1H') }">
        <celsius>{ round($celsius * 10) div 10 }</celsius>
        <wind>{ round(12 + 6 * math:sin($number + $hour div 4)) }</wind>
      </reading>
  }</station>,
  xdmp:default-permissions(),
  "example-weather"
)
