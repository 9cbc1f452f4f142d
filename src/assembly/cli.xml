<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>cli</id>
  <formats><format>jar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <componentDescriptors><componentDescriptor>everything.xml</componentDescriptor></componentDescriptors>
</assembly>
