-- :rows daily prices, 64 days to a company. The same number always gives the same data.
create table company (id integer primary key, symbol varchar(8) not null, name varchar(64) not null);
create table price (company_id integer not null, day date not null, open numeric(10, 2) not null, close numeric(10, 2) not null);

insert into company select i, upper(to_hex(65536 + i)), upper(to_hex(65536 + i)) || ' Corporation' from generate_series(0, :rows / 64) i;
insert into price
  select i / 64, date '2009-02-01' + (i % 64)::integer, 5 + i * 7919 % 29501 / 100.0, 5 + i * 104729 % 29501 / 100.0
  from generate_series(0::bigint, :rows - 1) i;

vacuum (freeze, analyze);
checkpoint;
