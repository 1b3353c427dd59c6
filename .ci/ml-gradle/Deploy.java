import com.marklogic.appdeployer.AppConfig;
import com.marklogic.appdeployer.DefaultAppConfigFactory;
import com.marklogic.appdeployer.command.Command;
import com.marklogic.appdeployer.command.CommandMapBuilder;
import com.marklogic.appdeployer.impl.SimpleAppDeployer;
import com.marklogic.mgmt.DefaultManageConfigFactory;
import com.marklogic.mgmt.ManageClient;
import com.marklogic.mgmt.admin.AdminManager;
import com.marklogic.mgmt.admin.DefaultAdminConfigFactory;
import com.marklogic.mgmt.util.PropertySource;
import java.util.List;

/** Runs all of ml-gradle's commands on the project in this folder. System properties stand for gradle.properties. */
public class Deploy {
  public static void main(String[] args) {
    PropertySource properties = System::getProperty;
    AppConfig app = new DefaultAppConfigFactory(properties).newAppConfig();
    app.getCustomTokens().put("%%READER_PASSWORD%%", System.getProperty("mlPassword"));
    SimpleAppDeployer deployer = new SimpleAppDeployer(
        new ManageClient(new DefaultManageConfigFactory(properties).newManageConfig()),
        new AdminManager(new DefaultAdminConfigFactory(properties).newAdminConfig()),
        new CommandMapBuilder().buildCommandMap().values().stream().flatMap(List::stream).toArray(Command[]::new));
    if (args[0].equals("deploy")) deployer.deploy(app);
    else deployer.undeploy(app);
    System.exit(0);
  }
}
