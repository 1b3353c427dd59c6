<!-- Drops the reports that could not be decoded. -->
<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" xmlns:w="http://weather.milowski.com/V/APRS/" version="1.0">
  <p:input port="source"/>
  <p:output port="result"/>
  <p:delete match="/w:aprs/w:report[@type = 'encoded']"/>
  <p:delete match="/w:aprs/w:report[@error]"/>
</p:declare-step>
