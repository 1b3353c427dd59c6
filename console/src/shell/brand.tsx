export function Brand() {
  return (
    <span class="brand">
      <img src={`${import.meta.env.BASE_URL}mark.svg`} alt="" />
      coppice
    </span>
  );
}
