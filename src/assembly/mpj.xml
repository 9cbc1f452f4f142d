<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>mpj</id>
  <formats><format>jar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <componentDescriptors><componentDescriptor>everything.xml</componentDescriptor></componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/mpj-classes</directory>
      <outputDirectory/>
    </fileSet>
  </fileSets>
</assembly>
