create table loads (wood varchar(20) not null, species varchar(20) not null, felled date not null, tonnes numeric(6, 2) not null);

insert into loads values
  ('Long Copse', 'hazel', '2026-01-12', 3.25),
  ('Long Copse', 'ash', '2026-01-19', 11.5),
  ('Mill Hanger', 'hazel', '2026-02-02', 4.5),
  ('Mill Hanger', 'chestnut', '2026-02-09', 18),
  ('Long Copse', 'hazel', '2025-11-24', 2.75),
  ('Mill Hanger', 'ash', '2026-02-16', 9.25);
