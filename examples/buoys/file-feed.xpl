<p:declare-step xmlns:p="http://www.w3.org/ns/xproc"
                xmlns:ml="http://xmlcalabash.com/ns/extensions/marklogic"
                version="1.0">
  <p:input port="source"/>

  <p:delete match="reading[@fault]"/>

  <ml:insert-document collections="feed">
    <p:with-option name="uri" select="concat('/feed/', /feed/@sent, '.xml')"/>
  </ml:insert-document>
</p:declare-step>
