declareUpdate();
xdmp.nodeDelete(fn.head(cts.doc(external.uri).xpath("(//n)[1]")));
