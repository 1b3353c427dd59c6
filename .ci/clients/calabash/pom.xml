<!-- This release has the ml: steps in its own jar. Later ones leave them to xmlcalabash1-xcc. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>coppice</groupId>
  <artifactId>check-calabash</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.xmlcalabash</groupId>
      <artifactId>xmlcalabash</artifactId>
      <version>1.0.13-94</version>
    </dependency>
    <dependency>
      <groupId>com.marklogic</groupId>
      <artifactId>marklogic-xcc</artifactId>
      <version>10.0.3</version>
    </dependency>
  </dependencies>
</project>
