<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.rankgauge</groupId>
  <artifactId>rankgauge-platform</artifactId>
  <version>0.1.0</version>
  <name>Rankgauge Platform</name>
  <description>Rankgauge and its native libraries, as one dependency.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <native.platform>linux-x86_64</native.platform>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.rankgauge</groupId>
      <artifactId>rankgauge</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.rankgauge</groupId>
      <artifactId>rankgauge</artifactId>
      <version>${project.version}</version>
      <classifier>${native.platform}</classifier>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>aarch64</id>
      <activation><os><arch>aarch64</arch></os></activation>
      <properties>
        <native.platform>linux-arm64</native.platform>
      </properties>
    </profile>
  </profiles>
</project>
