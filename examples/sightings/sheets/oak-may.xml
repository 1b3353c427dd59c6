<sheet plot="oak" date="2026-05-10">
  <sighting species="nuthatch" count="3"/>
  <sighting species="marsh tit" count="1"/>
</sheet>
