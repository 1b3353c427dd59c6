<!-- Does what clean.xpl does, and stores the result under the name of its file. -->
<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" xmlns:w="http://weather.milowski.com/V/APRS/"
                xmlns:ml="http://xmlcalabash.com/ns/extensions/marklogic" version="1.0">
  <p:input port="source"/>
  <p:delete match="/w:aprs/w:report[@type = 'encoded']"/>
  <p:delete match="/w:aprs/w:report[@error]"/>
  <ml:insert-document collections="weather">
    <p:with-option name="uri" select="replace(base-uri(/), '^.*/', '/')"/>
  </ml:insert-document>
</p:declare-step>
