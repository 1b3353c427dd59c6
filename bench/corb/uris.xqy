let $uris := cts:uris((), (), cts:element-query(xs:QName("kid"), cts:true-query()))
return (count($uris), $uris)
