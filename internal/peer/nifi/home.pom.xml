<?xml version="1.0" encoding="UTF-8"?>
<!-- NiFi's distribution archive is not a Maven artifact, but its parts are. This
     lays out the ones that the comparisons need. The caller sets nifi.version. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example.runnel</groupId>
  <artifactId>nifi-home</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <properties>
    <api.version>2.10.0</api.version>
    <slf4j.version>2.0.18</slf4j.version>
    <logback.version>1.6.1</logback.version>
  </properties>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.7.0</version>
        <executions>
          <execution>
            <id>conf</id>
            <configuration>
              <outputDirectory>nifi</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-resources</artifactId><version>${nifi.version}</version><type>zip</type><classifier>resources</classifier></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
          <execution>
            <id>lib</id>
            <configuration>
              <outputDirectory>nifi/lib</outputDirectory>
              <artifactItems>
                <!-- The system class path. Each NAR carries its own dependencies. -->
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-api</artifactId><version>${api.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-framework-api</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-nar-utils</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-per-process-group-logging</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-properties</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-property-utils</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-python-framework-api</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-runtime</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-server-api</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-stateless-api</artifactId><version>${nifi.version}</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>${slf4j.version}</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>jul-to-slf4j</artifactId><version>${slf4j.version}</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>jcl-over-slf4j</artifactId><version>${slf4j.version}</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>log4j-over-slf4j</artifactId><version>${slf4j.version}</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId><version>${logback.version}</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-core</artifactId><version>${logback.version}</version></artifactItem>
                <!-- What NiFi needs to boot. -->
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-jetty-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-framework-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-server-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-provenance-repository-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <!-- The components under comparison, and their parents. -->
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-standard-services-api-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-standard-shared-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-standard-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-update-attribute-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-ssl-context-service-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
                <artifactItem><groupId>org.apache.nifi</groupId><artifactId>nifi-record-serialization-services-nar</artifactId><version>${nifi.version}</version><type>nar</type></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
