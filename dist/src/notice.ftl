Steelyard is under the Apache License 2.0: see LICENSE.

The folder lib also holds these libraries, unchanged, each under the licence that its makers declare.
The notices that they ship are inside their jars.
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.groupId}:${library.artifactId}:${library.version}
<#list library.licenses as licence>
  ${licence.name!} ${licence.url!}
</#list>
</#list>
