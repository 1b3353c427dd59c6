<!-- Names the deployer that ml-gradle's mlDeploy and mlUndeploy run. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>coppice</groupId>
  <artifactId>check-ml-gradle</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.marklogic</groupId>
      <artifactId>ml-app-deployer</artifactId>
      <version>6.2.0</version>
    </dependency>
  </dependencies>
</project>
