<!-- Only fetches the jars that Server.java runs on. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>betimes</groupId>
  <artifactId>neo4j-for-tests</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
