<!-- Stores a bird surveyor's sheet, without its doubtful sightings and with its total. See docs/pipelines.md. -->
<p:declare-step xmlns:p="http://www.w3.org/ns/xproc"
                xmlns:ml="http://xmlcalabash.com/ns/extensions/marklogic"
                version="1.0">
  <p:input port="source"/>
  <p:option name="collection" select="'sightings'"/>

  <p:delete match="sighting[@doubtful]"/>

  <p:add-attribute match="/sheet" attribute-name="birds">
    <p:with-option name="attribute-value" select="sum(/sheet/sighting/@count)"/>
  </p:add-attribute>

  <ml:insert-document>
    <p:with-option name="uri" select="concat('/sheets/', /sheet/@plot, '/', /sheet/@date, '.xml')"/>
    <p:with-option name="collections" select="$collection"/>
  </ml:insert-document>
</p:declare-step>
