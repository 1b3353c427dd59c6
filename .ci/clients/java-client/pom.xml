<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>coppice</groupId>
  <artifactId>check-java-client</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.marklogic</groupId>
      <artifactId>marklogic-client-api</artifactId>
      <version>8.1.0</version>
    </dependency>
  </dependencies>
</project>
