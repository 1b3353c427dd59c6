<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" version="1.0">
  <p:input port="source" sequence="true"/>
  <p:output port="result" sequence="true"/>
  <p:for-each>
    <p:delete match="n"/>
    <p:add-attribute match="t" attribute-name="seen" attribute-value="yes"/>
  </p:for-each>
</p:declare-step>
