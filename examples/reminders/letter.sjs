// A task: writes a letter about one loan.
declareUpdate();

const { book, fine } = cts.doc(external.uri).toObject();
xdmp.documentInsert(`/letters${external.uri}`, { text: `${book} is late: ${fine} pence, please.` });
