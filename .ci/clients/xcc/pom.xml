<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>coppice</groupId>
  <artifactId>check-xcc</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.marklogic</groupId>
      <artifactId>marklogic-xcc</artifactId>
      <version>12.0.1</version>
    </dependency>
  </dependencies>
</project>
