<user-properties xmlns="http://marklogic.com/manage/user/properties">
  <user-name>ann</user-name>
  <password>%%READER_PASSWORD%%</password>
  <roles>
    <role>librarian</role>
  </roles>
</user-properties>
