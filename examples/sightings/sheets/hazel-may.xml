<sheet plot="hazel" date="2026-05-09">
  <sighting species="nightingale" count="2"/>
  <sighting species="blackcap" count="5"/>
  <sighting species="wryneck" count="1" doubtful="heard once"/>
</sheet>
