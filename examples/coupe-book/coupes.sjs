fn.collection("coupes")
  .toArray()
  .map(({ root }) => ({ name: root.textContent, year: Number(root.getAttribute("year")) }));
